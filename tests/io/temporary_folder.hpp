// An empty folder that is removed with all that it holds.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>

namespace ndv::test {

struct TemporaryFolder {
  TemporaryFolder() { std::filesystem::create_directory(folder); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(folder); }

  /// An absolute `name` stays as it is.
  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& name) const {
    return folder / name;
  }

  void write(const std::filesystem::path& name, const std::string& contents) const {
    std::ofstream(path(name), std::ios::binary) << contents;
  }

  [[nodiscard]] std::string read(const std::filesystem::path& name) const {
    std::ostringstream contents;
    contents << std::ifstream(path(name), std::ios::binary).rdbuf();
    return contents.str();
  }

  /// The names of all that the folder holds.
  [[nodiscard]] std::set<std::string> listing() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      names.insert(entry.path().filename().string());
    }
    return names;
  }

  const std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                       ("ndview-test-" + std::to_string(std::random_device()()));
};

}  // namespace ndv::test
