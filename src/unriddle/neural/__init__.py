"""The rescorers and their networks. Only the word LSTM runs without PyTorch."""
