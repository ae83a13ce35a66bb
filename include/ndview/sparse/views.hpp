// The four sparse views and their owning forms, without the operations: needs only the core.
#pragma once

#include "ndview/sparse/block.hpp"
#include "ndview/sparse/bsr.hpp"
#include "ndview/sparse/coo.hpp"
#include "ndview/sparse/csr.hpp"
