"""Prints the licences and notices of the crates that are linked into the command, the page or both."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Crate = dict[str, Any]

PARTS = {
    "command": ["--package", "hivesmith-cli", "--features", "embed-site"],
    "page": ["--package", "hivesmith-web", "--target", "wasm32-unknown-unknown"],
}
LEGAL_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--standard-texts", type=Path, required=True, help="a folder that holds MIT.txt")
    arguments = parser.parse_args()

    crates_by_text = defaultdict(list)
    for crate in linked_crates(arguments.parts):
        for text in own_texts(crate) or [standard_text(crate, arguments.standard_texts)]:
            crates_by_text[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")

    sections = ["Hivesmith includes these crates. Each text applies to the crates that are listed above it."]
    for text, crates in crates_by_text.items():
        sections.append("\n".join([RULE, *dict.fromkeys(crates), RULE, "", text]))
    sys.stdout.buffer.write("\n\n".join(sections).encode() + b"\n")


def linked_crates(parts: list[str]) -> list[Crate]:
    linked = set()
    for part in parts:
        tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *PARTS[part])
        linked |= {tuple(line.split()[:2]) for line in tree.splitlines()}
    known = json.loads(cargo("metadata", "--all-features", "--format-version", "1"))["packages"]
    return [crate for crate in known if crate["source"] and (crate["name"], f"v{crate['version']}") in linked]


def own_texts(crate: Crate) -> list[str]:
    """At any depth, as a crate keeps the licence of borrowed code beside that code."""
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    legal = [file for file in files if LEGAL_FILE.match(file.name) and file.is_file()]
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in legal]


def standard_text(crate: Crate, folder: Path) -> str:
    """For a crate that was published without its licence file."""
    choices = re.split(" OR |/", crate["license"])
    if "0BSD" in choices:
        return "This licence asks for no notice."
    if "MIT" not in choices:
        sys.exit(f"{crate['name']} holds no licence file, and no text is known for {crate['license']}")
    holders = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
    template = (folder / "MIT.txt").read_text(encoding="utf-8")
    return template.replace("<year> <copyright holders>", holders).strip()


def cargo(*words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked", "--color=never"], encoding="utf-8")


if __name__ == "__main__":
    main()
