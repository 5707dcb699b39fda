// Clang's CUDA wrapper includes this header, which a toolkit without cuRAND
// does not have.
