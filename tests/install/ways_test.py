"""One class for each way to get ndview. Each builds consumer/main.cpp and checks what it prints."""

import os
import shutil
import sys
import unittest

from sandbox import (
    CHECKOUT,
    CMAKE,
    COMMON_WARNINGS,
    MAJOR,
    MINOR,
    PATCH,
    STRICT_WARNINGS,
    VERSION,
    XSIMD_HEADERS,
    Sandbox,
    files_under,
)

# What project() records for any subproject.
SUBPROJECT_CACHE = "ndview_(SOURCE_DIR|BINARY_DIR|IS_TOP_LEVEL)"


class FindPackage(Sandbox):
    def setUp(self):
        super().setUp()
        self.prefix = self.install()

    def find(self, **variables):
        return self.configure("find_package", CMAKE_PREFIX_PATH=self.prefix, **variables)

    def refusal(self, **variables):
        return self.cmake(
            self.consumer,
            "build",
            fails=True,
            WAY="find_package",
            CMAKE_PREFIX_PATH=self.prefix,
            **variables,
        )

    def test_builds_from_a_moved_prefix_and_leaks_nothing(self):
        self.assertEqual(files_under(self.prefix / "include"), files_under(CHECKOUT / "include"))
        self.assertEqual(files_under(self.prefix / "share/ndview"), files_under(CHECKOUT / "debug"))
        build = self.find()
        self.check_build(build)
        self.check_nothing_leaks(build, self.prefix / "include", "ndview_DIR|CMAKE_PREFIX_PATH")

    def test_builds_with_a_precompiled_header(self):
        build = self.find(PRECOMPILE="ON")
        self.assertIn("cmake_pch.hxx", " ".join(self.compile_commands(build)["main"]))
        self.check_build(build)

    def test_serves_earlier_versions_only(self):
        self.find(WANTED_VERSION=f"{VERSION};EXACT")
        self.find(WANTED_VERSION="0.0.1")
        self.assertIn(
            f"version: {VERSION}", self.refusal(WANTED_VERSION=f"{MAJOR}.{MINOR}.{PATCH + 1}")
        )

    def test_serves_any_architecture(self):
        script = self.root / "ask.cmake"
        script.write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            set(CMAKE_SIZEOF_VOID_P 2)
            include({self.prefix}/share/cmake/ndview/ndviewConfigVersion.cmake)
            message("${{PACKAGE_VERSION}} ${{PACKAGE_VERSION_UNSUITABLE}}")""")
        self.assertEqual(self.call(CMAKE, "-P", script).split(), [VERSION])

    def test_says_that_xsimd_is_missing(self):
        self.assertIn("ndview needs xsimd 8.1", self.refusal(CMAKE_DISABLE_FIND_PACKAGE_xsimd="ON"))


class CompiledTarget(Sandbox):
    def test_builds_beside_the_users_xsimd(self):
        build = self.configure(
            "find_package",
            CMAKE_PREFIX_PATH=self.install(),
            LINK="ndview::compiled",
            OWN_XSIMD="ON",
            EXPORT_LIBRARY="ON",
            CMAKE_BUILD_TYPE="Release",
            CMAKE_CXX_FLAGS_RELEASE="-O0 -DNDVIEW_NO_SIMD",
        )
        self.assertIn("-DNDVIEW_SEPARATE_COMPILATION", self.compile_commands(build)["main"])
        self.check_build(build, target="scalar")


class Npz(Sandbox):
    def test_npz_target_links_libzip(self):
        (self.consumer / "main.cpp").write_text("""
            #include <ndview/io/npz.hpp>
            int main() {
              const auto file = ndv::save_npz({{"x", ndv::zeros<int>({7})}}, {.compress = true});
              return ndv::load_npz(file).at("x").size() == 7 ? 0 : 1;
            }""")
        build = self.configure(
            "find_package", CMAKE_PREFIX_PATH=self.install(), LINK="ndview::npz", COMPONENTS="npz"
        )
        self.call(CMAKE, "--build", build)
        self.call(build / "main")


class PkgConfig(Sandbox):
    def test_builds_from_a_moved_prefix(self):
        prefix = self.install(CMAKE_INSTALL_INCLUDEDIR="somewhere/else")
        self.assertEqual(self.pkg_config(prefix, "--modversion"), [VERSION])
        self.assertEqual(self.pkg_config(prefix, "--print-requires"), ["xsimd", ">=", "8.1"])
        self.assertEqual(self.pkg_config(prefix, "--cflags-only-other"), [])
        self.check_compile(*COMMON_WARNINGS, *self.pkg_config(prefix, "--cflags"))


class AddSubdirectory(Sandbox):
    def test_builds_and_leaks_nothing(self):
        build = self.configure("add_subdirectory")
        self.check_build(build)
        self.check_nothing_leaks(build, self.source / "include", SUBPROJECT_CACHE)

    def test_optimises_the_compiled_kernels_in_a_debug_build(self):
        # The launcher fails at once, so the command is printed and nothing is compiled.
        build = self.configure(
            "add_subdirectory",
            LINK="ndview::compiled",
            CMAKE_BUILD_TYPE="Debug",
            CMAKE_CXX_COMPILER_LAUNCHER="false",
        )
        said = self.call(
            CMAKE, "--build", build, "--target", "ndview_compiled", "--verbose", fails=True
        )
        self.assertIn(" -O2 ", said)
        self.assertNotIn("-O2", self.compile_commands(build)["main"])

    def test_installs_with_its_parent_when_asked(self):
        build = self.configure("add_subdirectory", NDVIEW_INSTALL="ON", EXPORT_LIBRARY="ON")
        self.call(CMAKE, "--install", build, "--prefix", self.root / "prefix")
        self.configure("find_package", "downstream", CMAKE_PREFIX_PATH=self.root / "prefix")


class FetchContent(Sandbox):
    def test_builds_and_leaks_nothing(self):
        git = [
            "git",
            "-C",
            self.source,
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.org",
        ]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Release")
        build = self.configure("FetchContent", SOURCE=self.source.as_uri())
        self.check_build(build)
        self.check_nothing_leaks(
            build,
            build / "_deps/ndview-src/include",
            rf"{SUBPROJECT_CACHE}|FETCHCONTENT_\w+|GIT_EXECUTABLE",
        )


class FetchedXsimd(Sandbox):
    """Where xsimd is not installed. A folder stands in for its repository."""

    def setUp(self):
        super().setUp()
        self.xsimd = self.root / "xsimd"
        shutil.copytree(XSIMD_HEADERS, self.xsimd / "include/xsimd")
        (self.xsimd / "LICENSE").write_text("xsimd's licence")
        (self.xsimd / "CMakeLists.txt").write_text(
            'message(FATAL_ERROR "only the headers are wanted")'
        )
        self.fetching = {
            "CMAKE_DISABLE_FIND_PACKAGE_xsimd": "ON",
            "FETCHCONTENT_SOURCE_DIR_NDVIEW_XSIMD": self.xsimd,
        }

    def test_a_subproject_uses_it_and_installs_nothing(self):
        build = self.configure("add_subdirectory", **self.fetching)
        self.assertIn(
            f"-isystem {self.xsimd}/include", " ".join(self.compile_commands(build)["main"])
        )
        self.check_installs_nothing(build)

    def test_an_installation_brings_it_along(self):
        prefix = self.install(**self.fetching)
        shutil.rmtree(self.xsimd)
        bundled = prefix / "include/ndview/bundled"
        self.assertEqual(files_under(bundled / "xsimd"), files_under(XSIMD_HEADERS))
        self.assertEqual((prefix / "share/doc/ndview/LICENSE.xsimd").read_text(), "xsimd's licence")

        self.assertEqual(self.pkg_config(prefix, "--print-requires"), [])
        folders = [(self.root / flag[2:]).resolve() for flag in self.pkg_config(prefix, "--cflags")]
        self.assertEqual(folders, [prefix / "include", bundled])

        build = self.configure(
            "find_package", CMAKE_PREFIX_PATH=prefix, CMAKE_DISABLE_FIND_PACKAGE_xsimd="ON"
        )
        self.assertIn(str(bundled), self.compile_commands(build)["main"])
        self.check_build(build)


class CPack(Sandbox):
    def pack(self, generator):
        self.cmake(self.source, "packager")
        self.call(
            CMAKE.with_name("cpack"), "--config", "packager/CPackConfig.cmake", "-G", generator
        )
        shutil.rmtree(self.source)

    def check_prefix(self, prefix):
        build = self.configure("find_package", CMAKE_PREFIX_PATH=prefix)
        self.assertIn(str(prefix / "include"), self.compile_commands(build)["main"])
        self.check_build(build)

    def test_archive(self):
        self.pack("TGZ")
        self.call(CMAKE, "-E", "tar", "xf", f"ndview-{VERSION}.tar.gz")
        self.check_prefix(self.root / f"ndview-{VERSION}")

    def test_debian_package(self):
        self.pack("DEB")
        package = f"libndview-dev_{VERSION}_all.deb"
        fields = self.call("dpkg-deb", "--field", package, "Version", "Architecture", "Depends")
        self.assertEqual(
            fields.splitlines(),
            [f"Version: {VERSION}", "Architecture: all", "Depends: libxsimd-dev (>= 8.1)"],
        )
        self.call("dpkg-deb", "--extract", package, "unpacked")
        self.check_prefix(self.root / "unpacked/usr")


class SingleHeader(Sandbox):
    def setUp(self):
        super().setUp()
        self.amalgamate("one/ndview/ndview.hpp")
        self.flags = ["-Ione", f"-idirafter{XSIMD_HEADERS.parent}"]

    def amalgamate(self, name, *headers):
        text = self.call(sys.executable, CHECKOUT / "tools/amalgamate", *headers)
        self.assertNotRegex(text, r'#\s*include\s*(["<]ndview/|NDVIEW_)')
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def test_builds_alone(self):
        self.check_compile(*self.flags, *STRICT_WARNINGS)

    def test_builds_with_the_kernels_compiled_once(self):
        self.amalgamate("kernels.cpp", "ndview/implementation.hpp")
        flags = [*self.flags, "-DNDVIEW_SEPARATE_COMPILATION"]
        # Their code takes minutes to generate, so the library that the other tests use stands in.
        self.call(os.environ["CXX"], "-std=c++20", *flags, "-fsyntax-only", "kernels.cpp")
        self.check_compile(*flags, libraries=[os.environ["NDVIEW_COMPILED_LIBRARY"]])

    def test_names_a_header_that_does_not_exist(self):
        said = self.call(sys.executable, CHECKOUT / "tools/amalgamate", "ndview/no.hpp", fails=True)
        self.assertIn("ndview/no.hpp is not a file", said)


unittest.main()
