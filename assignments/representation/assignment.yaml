title: Autoencoders and embeddings
exercises:
  autoencode: 15
  reconstruction_loss: 10
  autoencoder_gradients: 30
  cosine_similarity: 15
  nearest_embeddings: 15
  analogy: 15
