// PyTorch's CUDA headers include this one, which its CPU build does not have.
