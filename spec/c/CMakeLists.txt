# The C tests.
