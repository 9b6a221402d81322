"""Terms on numbers and on sampled data. NumPy is imported by the modules that compute, and not by this one."""
