// Paths that name a descriptor, such as /dev/stdout, which every format shares, through .npy.
#if defined(__linux__)

#include "io/descriptors.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <set>
#include <string>

#include "io/samples.hpp"
#include "io/scratch_folder.hpp"
#include "ndview/io/npy.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// A process that runs `action`, which must not throw, and is waited for at the end of the scope.
class Child {
 public:
  template <class Action>
  explicit Child(const Action& action) {
    std::fflush(stdout);
    id_ = fork();
    if (id_ != 0) return;
    alarm(60);
    [&]() noexcept { action(); }();
    std::fflush(stdout);
    _exit(0);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    int status = -1;
    EXPECT_EQ(waitpid(id_, &status, 0), id_);
    EXPECT_EQ(status, 0);
  }

 private:
  pid_t id_;
};

class Descriptors : public InScratchFolder {
 protected:
  /// Large enough to be mapped, and to fill a pipe.
  static Tensor<std::int64_t> large() {
    auto x = zeros<std::int64_t>({1 << 18});
    x(5) = 15;
    return x;
  }

  /// A pipe or a pair of sockets, with `writer` sending to `reader`.
  template <class Writer, class Reader>
  static void connect(bool by_socket, int flags, const Writer& writer, const Reader& reader) {
    int ends[2];
    ASSERT_EQ(by_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends) : pipe(ends), 0);
    for (const int end : ends) ASSERT_EQ(fcntl(end, F_SETFL, flags), 0);
    const Child child([&] {
      close(ends[0]);
      writer(Opened(ends[1]));
    });
    close(ends[1]);
    reader(Opened(ends[0]));
  }

  /// Saves what a program finds on its standard input after a line of text, as "copy.npy".
  void copy_after_a_line(const Opened& input) const {
    const Child child([&] {
      dup2(input.number, STDIN_FILENO);
      std::string line;
      std::getline(std::cin, line);
      save_npy(path("copy.npy"), load_npy("/dev/stdin"));
    });
  }

  const Tensor<std::int64_t> three = Tensor(std::vector<std::int64_t>{1, 2, 3});
  const std::string npy = to_text(save_npy(three));
  const std::filesystem::path log = path("log");
};

TEST_F(Descriptors, OfStandardStreamsKeepWhatWasPrintedInOrder) {
  for (const int mode : {O_APPEND, O_TRUNC}) {
    write("log", "old ");
    {
      const Child child([&] {
        const Opened file(log, O_WRONLY | mode);
        dup2(file.number, STDOUT_FILENO);
        dup2(file.number, STDERR_FILENO);
        std::printf("one");
        save_npy("/dev/stdout", three);
        std::cout << "two";
        save_npy("/dev/stderr", three);
        std::printf("end");
      });
    }
    EXPECT_EQ(read("log"), (mode == O_APPEND ? "old one" : "one") + npy + "two" + npy + "end");
  }
}

TEST_F(Descriptors, AreKnownByEveryName) {
  const Opened file(log, O_WRONLY | O_CREAT);
  std::filesystem::create_symlink(file.path(), path("link"));
  std::filesystem::create_symlink("link", path("chain"));
  std::filesystem::create_directory_symlink("/dev/fd", path("fd"));
  std::string expected;
  const auto expect_appends = [&](const std::string& name) {
    file.print(name);
    save_npy(name, three);
    EXPECT_EQ(read("log"), expected.append(name).append(npy)) << name;
  };
  for (const char* place : {"/dev/fd/", "/dev//fd/./", "/proc/self/fd/", "/proc/thread-self/fd/"}) {
    expect_appends(file.path(place));
  }
  expect_appends(file.path("/proc/" + std::to_string(getpid()) + "/fd/"));
  expect_appends(path("chain"));
  expect_appends(file.path(path("fd/")));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path("/dev/fd");
  expect_appends(file.path(""));
  std::filesystem::current_path(before);
}

TEST_F(Descriptors, AreNotMistakenForFilesWithNumbersAsNames) {
  std::filesystem::create_directory(path("fd"));
  write("fd/1", "old");
  save_npy(path("fd/1"), three);
  EXPECT_EQ(read("fd/1"), npy);
  const Opened directory(folder, O_RDONLY);
  save_npy(directory.path() + "/2", three);
  EXPECT_EQ(read("2"), npy);
  EXPECT_ERROR(save_npy(directory.path(), three), io, "directory");
}

TEST_F(Descriptors, AreWrittenAtTheirPosition) {
  write("log", std::string(500, '.'));
  const Opened file(log, O_RDWR);
  file.print("ab");
  save_npy(file.path(), three);
  file.print("c");
  EXPECT_EQ(read("log"), "ab" + npy + 'c' + std::string(497 - npy.size(), '.'));
}

TEST_F(Descriptors, NeedNoFileWithAName) {
  const Opened deleted(log, O_RDWR | O_CREAT);
  std::filesystem::remove(log);
  const Opened anonymous(memfd_create("tensor", 0));
  for (const Opened* file : {&deleted, &anonymous}) {
    save_npy(file->path(), three);
    expect_identical(load_npy(file->path()), three);
    lseek(file->number, 0, SEEK_SET);
    EXPECT_EQ(file->rest(), npy);
  }
  EXPECT_EQ(listing(), std::set<std::string>{});
}

TEST_F(Descriptors, MayBePipesOrSocketsThatDoNotBlock) {
  for (const bool by_socket : {false, true}) {
    for (const int flags : {0, O_NONBLOCK}) {
      connect(
          by_socket, flags, [](const Opened& end) { save_npy(end.path(), large()); },
          [](const Opened& end) { expect_identical(load_npy(end.path()), large()); });
    }
  }
}

TEST_F(Descriptors, KeepTheTimeoutOfASocket) {
  int ends[2];
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  const Opened listening(ends[0]);
  const Opened silent(ends[1]);
  const timeval limit{0, 1000};
  ASSERT_EQ(setsockopt(listening.number, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), 0);
  EXPECT_ERROR(load_npy(listening.path()), io, "cannot read");
}

TEST_F(Descriptors, MustBeOpenInTheRightDirection) {
  write("log", "old");
  const std::string closed = Opened(log, O_RDWR).path();
  EXPECT_ERROR(save_npy(closed, three), io, "save_npy", closed, "closed or read-only");
  EXPECT_ERROR(load_npy(closed), io, "load_npy", closed, "closed or write-only");
  for (const int mode : {O_RDONLY, O_PATH}) {
    EXPECT_ERROR(save_npy(Opened(log, mode).path(), three), io, "closed or read-only");
  }
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  EXPECT_ERROR(save_npy(Opened(ends[0]).path(), three), io, "closed or read-only");
  EXPECT_ERROR(load_npy(Opened(ends[1]).path()), io, "closed or write-only");
  EXPECT_EQ(read("log"), "old");
  EXPECT_EQ(listing(), std::set<std::string>{"log"});
}

TEST_F(Descriptors, OfAnotherProcessAreAppendedTo) {
  write("log", "old ");
  const Opened writable(log, O_WRONLY | O_APPEND);
  const Opened read_only(log, O_RDONLY);
  const std::string parent = "/proc/" + std::to_string(getpid()) + "/fd/";
  {
    const Child child([&] {
      close(writable.number);
      save_npy(writable.path(parent), three);
      const auto save = [&] { save_npy(read_only.path(parent), three); };
      if (!fails(save, ErrorKind::io, {"read-only"})) _exit(1);
    });
  }
  EXPECT_EQ(read("log"), "old " + npy);
}

TEST_F(Descriptors, AreLoadedFromTheirPositionAndNotMoved) {
  for (const auto& x : {three, large()}) {
    for (const std::string& skipped : {std::string("odd"), npy}) {
      write("log", skipped + to_text(save_npy(x)));
      const Opened file(log, O_RDONLY);
      lseek(file.number, std::ssize(skipped), SEEK_SET);
      expect_identical(load_npy(file.path()), x);
      expect_identical(load_npy(file.path(), {.memory_map = false}), x);
      EXPECT_EQ(lseek(file.number, 0, SEEK_CUR), std::ssize(skipped));
    }
  }
}

TEST_F(Descriptors, ThatCannotReadStillNameAFileToLoad) {
  write("log", npy);
  for (const int mode : {O_WRONLY, O_PATH}) {
    expect_identical(load_npy(Opened(log, mode).path()), three);
  }
}

TEST_F(Descriptors, OfStandardInputGoOnWhereStdioStopped) {
  write("log", "a line\n" + to_text(save_npy(large())));
  copy_after_a_line(Opened(log, O_RDONLY));
  expect_identical(load_npy(path("copy.npy")), large());
  connect(
      false, 0, [&](const Opened& end) { end.print("a line\n" + npy); },
      [&](const Opened& end) { copy_after_a_line(end); });
  EXPECT_EQ(read("copy.npy"), npy);
}

TEST_F(Descriptors, CanBeSavedOverByWhatTheyLoaded) {
  save_npy(log, large());
  const Opened file(log, O_RDWR);
  const AnyTensor loaded = load_npy(file.path());
  save_npy(file.path(), loaded.flip(0));
  expect_identical(loaded, large());
  expect_identical(load_npy(log), large().flip(0));
}

}  // namespace
}  // namespace ndv::test

#endif
