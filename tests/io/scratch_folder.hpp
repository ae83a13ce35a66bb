// A fixture that gives each test an empty folder.
#pragma once

#include <gtest/gtest.h>

#include "io/temporary_folder.hpp"

namespace ndv::test {

class InScratchFolder : public testing::Test, protected TemporaryFolder {};

}  // namespace ndv::test
