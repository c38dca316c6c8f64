// Decimal numbers in mesh files. Their rounding is part of a scene's bits: the whole part, the
// first 15 decimals and the power of ten are each rounded, and only then put together.
#ifndef SHOAL_MESH_READ_DECIMAL_H
#define SHOAL_MESH_READ_DECIMAL_H

typedef enum { DECIMAL_FLOAT, DECIMAL_DOUBLE } DecimalPrecision;

// Returns where the number ends, or NULL if none starts here. Takes a comma for a point, and also
// "nan" and "inf".
const char *decimal_read(const char *text, DecimalPrecision precision, double *number);

#endif
