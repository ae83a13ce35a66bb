// The four sparse views and their owning forms, without the operations: needs only the core.
#pragma once

#include "ndview/sparse/formats/block.hpp"
#include "ndview/sparse/formats/bsr.hpp"
#include "ndview/sparse/formats/coo.hpp"
#include "ndview/sparse/formats/csr.hpp"
