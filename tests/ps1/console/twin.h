/* gte.h once more, as twin_*. The build renames the symbols of the portable objects to match. */
#ifndef TESTS_PS1_CONSOLE_TWIN_H
#define TESTS_PS1_CONSOLE_TWIN_H

#include "common/math/gte.h"

#define TWIN(function) __typeof__(function) twin_##function
TWIN(gte_transform);
TWIN(gte_matrix_by_vector);
TWIN(gte_matrix_by_vector_xy);
TWIN(gte_matrix_by_vector_z);
TWIN(gte_matrix_from_columns);
TWIN(gte_matrix_product);
TWIN(gte_cross);
TWIN(gte_inverse_sqrt_seed);
TWIN(gte_normalise);
TWIN(gte_normalise_fast);
TWIN(gte_cubic);
TWIN(gte_cubic_derivative);

#endif
