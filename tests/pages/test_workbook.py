"""Edits an impact in the workbook, has LibreOffice work it out again, and compares `--what-if`."""

import json
import os
import subprocess

import openpyxl
import pytest

SHEET = "Try other impacts"
MONEY = "currency: EUR\nsessions: {count: 900, per: week}\nfault_rate: 5%\n"
# `wait` has the floor as its stake, and the unknown class that of its largest sibling.
STATES = """start: s
states:
  s:
    stop: 1
    events:
      - {event: pay, count: 3, impact: 40, to: t, expect: [paid]}
      - {event: wait, count: 2, to: s, expect: []}
      - {event: ask, count: 2, impact: 2, to: t, expect: []}
      - {unknown: true, count: 1}
  t:
    stop: 2
    events: [{event: leave, count: 1, impact: 7, to: s}]
"""
MODELS = {
    "risk": MONEY + STATES,
    "pairs": MONEY + "strength: 2\n" + STATES,
    "learning": MONEY + "learning: true\nvisits: 2\n" + STATES,
    "importance": "measure: importance\nvisits: 2\n" + STATES,
}
SYSTEM = "while read -r line; do echo '{\"solutions\": {}}'; done"


def scentree(folder, *words):
    command = [os.environ["SCENTREE"], *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def figures(path):
    sheet = openpyxl.load_workbook(path, data_only=True)[SHEET]
    return {str(row[0].value).split(" (")[0]: row[1].value for row in sheet.rows}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbooks")
    for name, text in MODELS.items():
        (folder / f"{name}.yaml").write_text(text)
        flags = ["--max-steps", "1", "--cmd", SYSTEM, "-o", f"{name}.json"]
        scentree(folder, "run", f"{name}.yaml", *flags)
        scentree(
            folder, "report", f"{name}.yaml", "--results", f"{name}.json", "-o", f"{name}.xlsx"
        )
        workbook = openpyxl.load_workbook(folder / f"{name}.xlsx")
        impacts = [row[1] for row in workbook[SHEET].rows if str(row[0].value).endswith("s/pay")]
        (impact,) = (cell for cell in impacts if cell.value == 40)
        impact.value = 9000
        workbook.save(folder / f"{name}-edited.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "again"]
    edited = [f"{name}-edited.xlsx" for name in MODELS]
    subprocess.run([*command, *edited], cwd=folder, capture_output=True, check=True, timeout=300)
    return folder


@pytest.mark.parametrize("name", MODELS)
def test_an_edited_impact_gives_what_the_what_if_gives(folder, name):
    flags = ["--results", f"{name}.json", "--what-if", "s/pay impact=9000", "--format", "json"]
    status = json.loads(scentree(folder, "status", f"{name}.yaml", *flags))
    assert status["failed"] > 0
    assert status["confidence"] != pytest.approx(status["before"]["confidence"])
    for path, wanted in [(f"{name}.xlsx", status["before"]), (f"again/{name}-edited.xlsx", status)]:
        found = figures(folder / path)
        for label in ["Confidence", "Exposure", "Expected loss"]:
            assert found.get(label) == pytest.approx(wanted[label.lower().replace(" ", "_")])
