// Paths, mapping and atomic saving, which every format shares, through .npy.
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <string_view>

#if !defined(_WIN32)
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

#include "io/samples.hpp"
#include "io/scratch_folder.hpp"
#include "ndview/io/npy.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

namespace fs = std::filesystem;

class Files : public InScratchFolder {
 protected:
  using Names = std::set<std::string>;

  /// Large enough to be mapped.
  static Tensor<std::int64_t> large() {
    auto x = zeros<std::int64_t>({2, 1 << 17});
    x(1, 5) = 15;
    return x;
  }

  const Tensor<std::int64_t> small = Tensor(std::vector<std::int64_t>{1, 2, 3});
  const fs::path file = path("x.npy");
};

TEST_F(Files, TakeEveryKindOfPath) {
  const std::string name = file.string();
  const std::string longer = name + "-not";
  save_npy(name.c_str(), small);
  expect_identical(load_npy(name), small);
  expect_identical(load_npy(std::string_view(longer).substr(0, name.size())), small);
  save_npy(path(u8"\u6570.npy"), small);
  EXPECT_TRUE(fs::exists(path(u8"\u6570.npy")));
  expect_identical(load_npy(path(u8"\u6570.npy")), small);

  const fs::path before = fs::current_path();
  fs::current_path(folder);
  save_npy("relative.npy", small);
  expect_identical(load_npy("relative.npy"), small);
  fs::current_path(before);
}

TEST_F(Files, NameABadPath) {
  EXPECT_ERROR(load_npy(file), io, "load_npy", "x.npy", "cannot open");
  EXPECT_ERROR(load_npy(folder), io, "load_npy");
  EXPECT_ERROR(save_npy(folder, small), io, "save_npy", "directory");
  EXPECT_ERROR(save_npy(path("no/x.npy"), small), io, "x.npy", "cannot create");
  EXPECT_ERROR(save_npy("", small), io, "empty");
  EXPECT_ERROR(save_npy(file.string() + '\0' + ".txt", small), argument, "NUL");
  EXPECT_ERROR(load_npy(static_cast<const char*>(nullptr)), argument, "null");
  EXPECT_EQ(listing(), Names{});
}

TEST_F(Files, NeverChangeThroughATensor) {
  for (const auto& x : {small, large()}) {
    save_npy(file, x);
    fill(load_npy(file).as<std::int64_t>(), 9);
    expect_identical(load_npy(file), x);
  }
}

TEST_F(Files, CanBeSavedOverWhileMapped) {
  save_npy(file, large());
  const AnyTensor mapped = load_npy(file);
  save_npy(file, mapped.flip(0));
  expect_identical(load_npy(file), large().flip(0));
  save_npy(file, small);
  expect_identical(mapped, large());
}

TEST_F(Files, LeaveNothingElseBehind) {
  save_npy(file, small);
  save_npy(file, small);
  const std::string invalid[] = {"\xFF"};
  EXPECT_ERROR(save_npy(file, TensorView(invalid)), argument, "UTF-8");
  expect_identical(load_npy(file), small);
  EXPECT_EQ(listing(), Names{"x.npy"});
}

#if defined(__linux__)
// Here a private mapping shows what another writer does to pages that it has not copied.
TEST_F(Files, AreMappedOnlyIfLargeAndAllowed) {
  const auto follows_the_file = [&](const AnyView& x, const NpyOptions& options) {
    save_npy(file, x);
    const AnyTensor loaded = load_npy(file, options);
    std::fstream(file, std::ios::in | std::ios::out).seekp(-1, std::ios::end).put('!');
    return element_codes(loaded) != element_codes(x);
  };
  const auto bytes = zeros<std::uint8_t>({1 << 20});
  EXPECT_TRUE(follows_the_file(bytes, {}));
  EXPECT_FALSE(follows_the_file(bytes, {.memory_map = false}));
  EXPECT_FALSE(follows_the_file(bytes.narrow(0, 0, 1000), {}));
}
#endif

#if !defined(_WIN32)
TEST_F(Files, StayWholeWhenTheDiskFills) {
  save_npy(file, small);
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit tight{4096, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  const auto refused = fails([&] { save_npy(file, large()); }, ErrorKind::io, {"cannot write"});
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  expect_identical(load_npy(file), small);
  EXPECT_EQ(listing(), Names{"x.npy"});
}

TEST_F(Files, KeepTheirPermissions) {
  const mode_t mask = umask(027);
  save_npy(file, small);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0640});
  for (const auto permissions : {fs::perms{0600}, fs::perms{0764}}) {
    fs::permissions(file, permissions);
    save_npy(file, small);
    EXPECT_EQ(fs::status(file).permissions(), permissions);
  }
  umask(mask);
}

TEST_F(Files, AreNotReplacedIfReadOnly) {
  save_npy(file, small);
  fs::permissions(file, fs::perms::owner_read);
  // Root may write to any file, so it acts as another user, who may write to the folder.
  const uid_t user = geteuid();
  fs::permissions(fs::path(file).parent_path(), fs::perms::all);
  ASSERT_EQ(seteuid(user == 0 ? 65534 : user), 0);
  EXPECT_ERROR(save_npy(file, large()), io, "x.npy");
  ASSERT_EQ(seteuid(user), 0);
  expect_identical(load_npy(file), small);
}

TEST_F(Files, AreSavedThroughSymbolicLinks) {
  fs::create_directory(path("links"));
  fs::create_symlink("../x.npy", path("links/near"));
  fs::create_symlink(path("links/near"), path("far"));
  // The first save finds the links dangling.
  for (const auto& x : {small, small.flip(0)}) {
    save_npy(path("far"), x);
    expect_identical(load_npy(file), x);
  }
  EXPECT_TRUE(fs::is_symlink(path("far")) && fs::is_symlink(path("links/near")));
  fs::create_symlink("loop", path("loop"));
  EXPECT_ERROR(save_npy(path("loop"), small), io, "loop");
}

TEST_F(Files, MayBePipes) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  const pid_t writer = fork();
  ASSERT_GE(writer, 0);
  if (writer == 0) {
    alarm(60);
    save_npy(file, large());
    _exit(0);
  }
  expect_identical(load_npy(file), large());
  waitpid(writer, nullptr, 0);
  EXPECT_TRUE(fs::is_fifo(file));
}
#endif

}  // namespace
}  // namespace ndv::test
