#include "harness/arguments.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace bench {

Arguments::Arguments(int argc, char** argv, std::string_view usage) {
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    const auto equals = word.find('=');
    const bool has_value = equals != std::string::npos;
    const std::string name = word.substr(0, equals);
    const bool listed = usage.find("\n  " + name + (has_value ? "=" : " ")) != std::string::npos;
    if (name != "--help" && !(name.starts_with("--") && listed)) {
      throw std::invalid_argument("unexpected argument '" + word + "'; see --help");
    }
    options_[name] = has_value ? word.substr(equals + 1) : "";
  }
}

std::string Arguments::get(const std::string& name, const std::string& fallback) const {
  return has(name) ? options_.at(name) : fallback;
}

int run_main(int argc, char** argv, std::string_view usage, void (*mode)(const Arguments&)) {
  try {
    const Arguments arguments(argc, argv, usage);
    if (arguments.has("--help")) {
      std::cout << usage;
    } else {
      mode(arguments);
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace bench
