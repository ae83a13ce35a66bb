// The few Win32 calls that ndview makes, declared exactly as <windows.h> declares them, so that a
// program may include that header before this one, after it, or not at all.
#pragma once

#if defined(_WIN32)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): Windows' own names
struct _OVERLAPPED;
struct _SECURITY_ATTRIBUTES;

namespace ndv::detail::win32 {

using Dword = unsigned long;
using Handle = void*;
#if defined(_WIN64)
using Size = unsigned long long;
#else
using Size = unsigned long;
#endif

extern "C" {
__declspec(dllimport) int __stdcall CloseHandle(Handle);
__declspec(dllimport) Handle __stdcall CreateFileMappingW(Handle, _SECURITY_ATTRIBUTES*, Dword,
                                                          Dword, Dword, const wchar_t*);
__declspec(dllimport) Handle __stdcall CreateFileW(const wchar_t*, Dword, Dword,
                                                   _SECURITY_ATTRIBUTES*, Dword, Dword, Handle);
__declspec(dllimport) int __stdcall FlushFileBuffers(Handle);
__declspec(dllimport) Dword __stdcall GetCurrentProcessId();
__declspec(dllimport) Dword __stdcall GetFileAttributesW(const wchar_t*);
__declspec(dllimport) Dword __stdcall GetFileSize(Handle, Dword*);
__declspec(dllimport) Dword __stdcall GetFileType(Handle);
__declspec(dllimport) Dword __stdcall GetFinalPathNameByHandleW(Handle, wchar_t*, Dword, Dword);
__declspec(dllimport) Dword __stdcall GetLastError();
__declspec(dllimport) void* __stdcall MapViewOfFile(Handle, Dword, Dword, Dword, Size);
__declspec(dllimport) int __stdcall MoveFileExW(const wchar_t*, const wchar_t*, Dword);
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, Dword, const char*, int, wchar_t*,
                                                        int);
__declspec(dllimport) int __stdcall ReadFile(Handle, void*, Dword, Dword*, _OVERLAPPED*);
__declspec(dllimport) int __stdcall ReplaceFileW(const wchar_t*, const wchar_t*, const wchar_t*,
                                                 Dword, void*, void*);
__declspec(dllimport) Dword __stdcall SetFilePointer(Handle, long, long*, Dword);
__declspec(dllimport) void __stdcall SetLastError(Dword);
__declspec(dllimport) int __stdcall UnmapViewOfFile(const void*);
__declspec(dllimport) int __stdcall WideCharToMultiByte(unsigned, Dword, const wchar_t*, int, char*,
                                                        int, const char*, int*);
__declspec(dllimport) int __stdcall WriteFile(Handle, const void*, Dword, Dword*, _OVERLAPPED*);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// Windows' constants, in lower case to stay clear of its macros.
inline constexpr unsigned cp_acp = 0;
inline constexpr Dword create_new = 1;
inline constexpr Dword delete_access = 0x10000;
inline constexpr Dword error_broken_pipe = 109;
inline constexpr Dword error_file_exists = 80;
inline constexpr Dword file_attribute_directory = 0x10;
inline constexpr Dword file_begin = 0;
inline constexpr Dword file_flag_delete_on_close = 0x4000000;
inline constexpr Dword file_map_copy = 1;
inline constexpr Dword file_share_all = 7;
inline constexpr Dword file_type_disk = 1;
inline constexpr Dword file_type_pipe = 3;
inline constexpr Dword generic_read = 0x80000000;
inline constexpr Dword generic_write = 0x40000000;
inline constexpr Dword invalid_file_attributes = 0xFFFFFFFF;
inline constexpr Dword movefile_replace_existing = 1;
inline constexpr Dword open_existing = 3;
inline constexpr Dword page_writecopy = 8;
inline constexpr Dword replacefile_ignore_merge_errors = 2;

}  // namespace ndv::detail::win32

#endif
