/* Rust's standard library imports ProcessPrng from bcryptprimitives.dll. Wine 8.0 has no such
   library, so without this one every Rust program exits with code 53. */

#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T length) {
    return RtlGenRandom(data, (ULONG)length);
}
