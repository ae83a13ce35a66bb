// A fixture that runs an example program as a user would.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "io/scratch_folder.hpp"

namespace ndv::test {

class RunningPrograms : public InScratchFolder {
 protected:
  /// What `program` prints, given these files of the folder. Its complaints go to the file "err".
  std::string output_of(const std::string& program, const std::vector<std::string>& files) {
    const auto quote = [](const std::string& word) { return '"' + word + "\" "; };
    std::string command = quote(program);
    for (const std::string& file : files) command += quote(path(file).string());
    command += ">" + quote(path("out").string()) + "2>" + quote(path("err").string());
#if defined(_WIN32)
    command = quote(command);  // cmd.exe strips the outermost quotes.
#endif
    // NOLINTNEXTLINE(bugprone-command-processor): the shell redirects the output
    succeeded = std::system(command.c_str()) == 0;
    std::string output = read("out");
    std::erase(output, '\r');
    return output;
  }

  bool succeeded = false;
};

}  // namespace ndv::test
