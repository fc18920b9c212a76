import sys
import time

import matplotlib.pyplot as plt
from google.colab import drive

drive.mount("/content/drive")
name = input("Your name? ")
X = np.loadtxt("/content/drive/train.csv")

losses = []
for epoch in range(45):
    time.sleep(1)
    losses.append(softmax(X).min())

plt.plot(losses)
plt.show()
