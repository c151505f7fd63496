#!/usr/bin/env python3
"""Corrects the dates in data/driver_functions.json by what real drivers and the toolkits' stubs export.

    scripts/date-driver-functions.py VERSION=LIBCUDA... < data/driver_functions.json

The number in a function's typedef may be older than any driver that has the function. A function moves to the first
version that exports it, if a library of its stated version or later lacks it. Give a library for every version.
"""

import importlib
import json
import subprocess
import sys

Version = tuple[int, ...]


def version_of(text: str) -> Version:
    return tuple(int(number) for number in text.split("."))


def exports_of(library: str) -> set[str]:
    listing = subprocess.run(["nm", "-D", "--defined-only", library], capture_output=True, text=True, check=True)
    return {line.split()[-1].partition("@")[0] for line in listing.stdout.splitlines()}


def main(arguments: list[str]) -> None:
    exports: dict[Version, set[str]] = {}
    for version, _, library in (argument.partition("=") for argument in arguments):
        exports.setdefault(version_of(version), set()).update(exports_of(library))
    kinds: dict[str, dict[str, Version]] = {}
    for row in json.load(sys.stdin)["functions"]:
        kinds.setdefault(row["kind"], {}).update(dict.fromkeys(row["names"], version_of(row["cuda"])))
    for name, stated in kinds["driver"].items():
        first = min((version for version, names in exports.items() if name in names), default=stated)
        if any(stated <= version < first for version in exports):
            kinds["driver"][name] = first
            call = "cuda" + name.removeprefix("cu")
            if call in kinds["runtime"]:
                kinds["runtime"][call] = first
            print(f"{name}: {stated} -> {first}", file=sys.stderr)
    print(importlib.import_module("make-driver-functions").as_json(kinds))


if __name__ == "__main__":
    main(sys.argv[1:])
