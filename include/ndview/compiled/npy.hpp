// .npy files.
#pragma once

#include "ndview/io/npy/files.hpp"
