/* What the kernels are told of a step. */
struct radon_step {
    double seconds;
    int radon, source; /* the places of the two fields */
};
