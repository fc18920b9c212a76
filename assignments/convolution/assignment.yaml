title: Convolution and pooling
exercises:
  conv_output_size: 5
  conv1d: 10
  conv2d: 20
  conv2d_backward: 25
  max_pool: 10
  max_pool_backward: 15
  count_parameters: 15
