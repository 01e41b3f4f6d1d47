"""A test's report as JUnit XML: a case for each rule, and one for the protocol."""

import re
from xml.etree import ElementTree

from rulewright.conform.judging.blame import PROTOCOL_RULE
from rulewright.conform.report import TestReport
from rulewright.ir.spec import Spec
from rulewright.search.coverage import coverage_map

_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(spec: Spec, report: TestReport) -> bytes:
    suite = ElementTree.Element("testsuite", name=spec.name, time=f"{report.seconds:.1f}")

    def case(name: str, outcome: str = "", message: str = "", text: str = "") -> None:
        element = ElementTree.SubElement(suite, "testcase", classname=spec.name, name=name)
        if outcome:
            # GitLab shows only the text, so that must stand alone.
            ElementTree.SubElement(element, outcome, message=_plain(message)).text = _plain(text or message)

    for rule in (PROTOCOL_RULE, *spec.rules):
        found = [each for each in report.findings if each.rule == rule]
        if new := [each for each in found if not each.is_known]:
            case(rule, "failure", new[0].headline, "\n\n".join(each.describe() for each in new))
        elif found:
            case(rule, "skipped", f"known failure: {found[0].headline}")
        elif rule == PROTOCOL_RULE and report.verdict == "undecided":
            message = f"the test is undecided, for {report.reason}"
            case(rule, "error", message, "\n".join([message, *report.extent()]))
        elif rule != PROTOCOL_RULE and not coverage_map(spec).of_rules([rule]) & report.tally.reached:
            case(rule, "skipped", "no game reached this rule")
        elif rule != PROTOCOL_RULE and coverage_map(spec).of_rules([rule]) & report.tally.unseen(spec):
            case(rule, "skipped", "this rule shows only in observables that were not compared")
        else:
            case(rule)
    for ruling, reading in report.readings.items():
        text = f"It reads {ruling} as {reading}. To accept that: --reading {ruling}={reading}"
        case(f"ruling {ruling}", "failure", f"it follows the reading {reading}", text)
    for index in report.mended:
        text = f"Known failure {index}: it now passes. Take it out of its file, or run with --accept."
        case(f"known failure {index}", "failure", "it now passes", text)
    suite.set("tests", str(len(suite)))
    for outcome, count in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{outcome}"))))
    ElementTree.SubElement(suite, "system-out").text = _plain("\n".join(report.extent()))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _plain(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
