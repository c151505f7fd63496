"""As much of a Python GPU library as the tests of the stand-in need: the driver and NVRTC, through ctypes."""

import ctypes
import os
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p

driver = ctypes.CDLL("libcuda.so.1")
driver.cuDevicePrimaryCtxRetain(byref(c_void_p()), 0)
STORE = 'extern "C" __global__ void store(int* out) { *out = __CUDA_ARCH__; }'


def check(error):
    if error:
        raise RuntimeError(f"CUDA error {error}")


def capability():
    major, minor = c_int(), c_int()
    driver.cuDeviceGetAttribute(byref(major), 75, 0)
    driver.cuDeviceGetAttribute(byref(minor), 76, 0)
    return major.value * 10 + minor.value


def compile_cubin(source=STORE, suffix=""):
    nvrtc, program, size = ctypes.CDLL(os.environ["NVRTC"]), c_void_p(), c_size_t()
    check(nvrtc.nvrtcCreateProgram(byref(program), source.encode(), b"k.cu", 0, None, None))
    check(nvrtc.nvrtcCompileProgram(program, 1, (c_char_p * 1)(f"-arch=sm_{capability()}{suffix}".encode())))
    check(nvrtc.nvrtcGetCUBINSize(program, byref(size)))
    cubin = ctypes.create_string_buffer(size.value)
    check(nvrtc.nvrtcGetCUBIN(program, cubin))
    return cubin


def load(image, name="store", function="cuModuleLoadData"):
    module, kernel = c_void_p(), c_void_p()
    check(getattr(driver, function)(byref(module), image))
    check(driver.cuModuleGetFunction(byref(kernel), module, name.encode()))
    return kernel


def load_file(path, name):
    return load(os.fsencode(path), name, "cuModuleLoad")


def launch(kernel, shared=0):
    driver.cuFuncSetAttribute(kernel, 8, shared)
    return driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, shared, None, None, None)


def allocate(gib, function="cuMemAlloc_v2", *more):
    address = c_void_p()
    return getattr(driver, function)(byref(address), c_size_t(int(gib * 2**30)), *more), address


def memory():
    free, total = c_size_t(), c_size_t()
    check(driver.cuMemGetInfo_v2(byref(free), byref(total)))
    return free.value / 2**30, total.value / 2**30


def look_up(name, version):
    function = c_void_p()
    check(driver.cuGetProcAddress_v2(name.encode(), byref(function), version, c_size_t(0), None))
    return function.value and ctypes.CFUNCTYPE(c_int)(function.value)
