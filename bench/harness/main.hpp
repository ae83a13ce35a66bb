// The start of each program that compares ndview with its peers.
#pragma once

namespace bench {

/// The body of `main`: reads the flags, runs `mode`, and reports what it throws.
int run_main(int argc, char** argv, const char* usage, void (*mode)());

}  // namespace bench
