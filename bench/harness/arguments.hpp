// The command line of a benchmark program.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bench {

/// Options of the form `--name` or `--name=value`.
class Arguments {
 public:
  /// Accepts the options that `usage` lists, and throws on anything else.
  Arguments(int argc, char** argv, std::string_view usage);

  [[nodiscard]] bool has(const std::string& name) const { return options_.contains(name); }
  [[nodiscard]] std::string get(const std::string& name, const std::string& fallback = {}) const;

 private:
  std::map<std::string, std::string> options_;
};

/// The body of `main`: answers --help, runs `mode`, and reports what it throws.
int run_main(int argc, char** argv, std::string_view usage, void (*mode)(const Arguments&));

}  // namespace bench
