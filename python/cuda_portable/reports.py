"""The reports, key for key as the files in schemas/ describe them."""

from __future__ import annotations

from typing import Literal, TypedDict

Support = Literal["yes", "limited", "no", "unknown"]
Verdict = Literal["cubin", "jit", "partial", "fail", "unknown"]


class _FindingWhereItApplies(TypedDict, total=False):
    gpu: str
    file: str
    kernels: list[str]


class Finding(_FindingWhereItApplies):
    code: str
    severity: Literal["note", "warning", "error"]
    message: str
    details: list[str]
    fixes: list[str]


class Gap(TypedDict):
    path: str
    cause: str


class BaselineCounts(TypedDict):
    accepted: int
    stale: int


class DeviceCodeSize(TypedDict):
    bytes: int
    unused_bytes: int


class _ReportWhereItApplies(TypedDict, total=False):
    baseline: BaselineCounts
    device_code: DeviceCodeSize


class _Report(_ReportWhereItApplies):
    schema: int
    ok: bool
    unreadable: list[Gap]
    not_read: list[Gap]


class _Gpu(TypedDict):
    gpu: str
    compute_capability: str
    driver: str | None
    driver_floor: str | None


class PackageName(TypedDict):
    name: str
    version: str | None


class _PackageWhereItApplies(TypedDict, total=False):
    image: str
    gpu_code: Literal["shipped", "source", "none"]


class PackageSupport(PackageName, _PackageWhereItApplies):
    supported: Support
    driver_floor: str | None
    findings: list[Finding]


class GpuSupport(_Gpu):
    supported: Support
    decided_by: PackageName | None
    driver_floor_set_by: PackageName | None
    packages: list[PackageSupport]


class SupportsReport(_Report):
    gpus: list[GpuSupport]


class RejectedRelease(TypedDict):
    release: str
    cause: str


class FindReport(SupportsReport):
    found: str | None
    requires: list[str]
    rejected: list[RejectedRelease]


class GpuVerdict(_Gpu):
    verdict: Verdict
    error: int
    images: list[str]


class FileCheck(TypedDict):
    path: str
    gpus: list[GpuVerdict]
    findings: list[Finding]


class CheckReport(_Report):
    files: list[FileCheck]
