title: Attention
exercises:
  causal_mask: 10
  attention_weights: 35
  self_attention: 25
  multi_head_attention: 30
