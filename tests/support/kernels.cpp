// The kernels, compiled once for all the tests.
#include "ndview/implementation.hpp"
