// .npy files.
#pragma once

#include "ndview/io/npy/codec.hpp"
