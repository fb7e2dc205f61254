"""The ways in which people mark a task as finished: in its line, its heading or its status."""

import re
from functools import lru_cache

_DONE = r"""(?:done|completed?|finished|closed|fixed|resolved|implemented|shipped|merged
    |cancell?ed|dropped|abandoned|obsolete|rejected|won['’]?t[ _-]?(?:do|fix))"""
_ABROAD = r"""erledigt|fertig|geschlossen|abgeschlossen|termin[ée]e?s?|fait|hecho|feito|fatto
    |(?:terminad|completad|finalizad|cerrad|conclu[íi]d)[oa]s?|готово|сделано|выполнено|已?完成|完了|완료"""
_TICK = r"(?:[☑☒✓✔✅√✘✗]\ufe0f?|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):)"
_DEADLINE = r"(?i:\w+day|tomorrow|tonight|next|end|the\ end|eo[dw]|\d)"
_DATE = r"\d{4}-\d\d-\d\d"

# Marks that a format defines: TaskPaper, todo.txt, Obsidian, Logseq.
_FORMAL = re.compile(
    rf"""(?:^|\s)@(?:done|cancell?ed)(?:\(|\s|$) | ^x\ (?:\([A-Z]\)\ )?{_DATE}\s
    | [✅❌]\ufe0f?\ ?{_DATE} | [\[(](?:completion|cancelled)::\ ?\d | ^(?:DONE|CANCELL?ED)\ """,
    re.VERBOSE,
)
_INFORMAL = re.compile(
    rf"""^[*_]*(?:{_TICK} | [\[(](?i:{_DONE}|[v√])[\])](?!\() | \([xX/]\)\s | ~[^~\s][^~]*(?<!\s)~$
               | (?i:(?!complete\b){_DONE})[*_]*(?::|\ [-–—]\ ))
    | ^[*_]*(?:~~[^~]+~~|<(?:del|s|strike)>[^<]+</\w+>)[*_]*\s*(?:$|[^\w\s`]|(?i:{_DONE})\b)
    | (?:\s{_TICK} | \s\[[xX]\] | \s\#(?i:done)
       | [\[(][*_]*(?:{_TICK}\ ?)?(?i:{_DONE})
         (?:[,:!]?\ (?:in|on|by(?!\ {_DEADLINE})|[\d\#])[^()\[\]]{{0,60}})?[*_]*[\])]
       | (?:\s[-–—]{{1,2}}|\s[-=]>|\s→|{_TICK})\ ?[*_]*(?i:{_DONE})
         (?:\ (?:(?:in|on)\ )?[v\#]?\d[\d./-]*)?
       | (?:[:.]\ |\ \*\*)(?:DONE|COMPLETED?|FIXED))
      [*_.!]*$""",
    re.VERBOSE,
)
_FINISHED_PART = re.compile(
    rf"""(?:(?:recently|already)\ )?(?:{_DONE}|archived?|released|won\ t\ (?:do|fix)
    |{_ABROAD})
    (?:\ (?:tasks|items|work|features|stories|issues|jobs|today|yesterday|(?:this|last)\ \w+))?""",
    re.VERBOSE,
)
_FINISHED_STATUS = re.compile(
    rf"""{_DONE}|archived?|released|deployed|delivered|verified|accepted|live
    |in\ prod(?:uction)?|pass(?:ed|es|ing)?
    |duplicate|invalid|declined|deleted|removed|discarded|skipped|superseded|not\ planned
    |(?:cannot|can\ t)\ reproduce|won\ t\ (?:do|fix)|not\ (?:a\ bug|needed|doing)
    |{_ABROAD}""",
    re.VERBOSE,
)
_OPEN_STATUS = re.compile(
    r"""\b(?:to\ ?do|(?:re)?open(?:ed)?|new|backlog|icebox|triage|inbox|pending|planned|planning
    |ready|next|now|later|soon|someday|ideas?|draft|proposed|approved|selected|assigned|queued
    |scheduled|(?:un)?started|not|(?:in)?progress|doing|wip|active|ongoing|working|development|dev
    |design|review|testing|test|qa|blocked|stuck|waiting|awaiting|hold|paused|deferred|postponed
    |needs?(?:action)?|incomplete|unresolved|partial(?:ly)?|fail(?:ed|ing)?|committed|confirmed|tbd|none
    |no\ status|in\ \w+|to\ \w+|offen|[àa]\ faire|en\ cours|pendiente|por\ hacer|a\ fazer)\b""",
    re.VERBOSE,
)
STATUS_LINE = re.compile(r"^[-* \t]*status\**:\**(.*)", re.I | re.MULTILINE)
_UNTRUE = ("", "false", "no", "n", "0", "none", "null", "unresolved", "open", "nein", "non", "n a")
_NO_TIME = "0001-01-01"  # as Go prints a time that is not set
_LONGEST_LINE = 1_000  # marks are at either end, and the patterns are slow on a long line


def has_formal_mark(line: str) -> bool:
    return bool(_FORMAL.search(_ends(line)))


def has_mark(line: str) -> bool:
    """Also such as “(done)” or a tick after the words."""
    return has_formal_mark(line) or bool(_INFORMAL.search(_ends(line)))


@lru_cache(maxsize=1024)
def names_finished_part(heading: str) -> bool:
    """Such as “Done” or “Archive:”, and unlike “Definition of done”."""
    return bool(_FINISHED_PART.fullmatch(_words(re.sub(r"\(.*\)|\d", "", _ends(heading)))))


@lru_cache(maxsize=1024)
def is_finished_status(status: str) -> bool | None:
    """None for a status that could mean either."""
    words = _words(re.sub(r"\d", "", status[:_LONGEST_LINE]))
    if status.isdecimal() and status not in ("0", "100"):
        return None
    if words in ("", "x"):
        return is_set(status)
    if _FINISHED_STATUS.fullmatch(words) or re.match(rf"{_DONE}\b", words, re.VERBOSE):
        return True
    return False if _OPEN_STATUS.search(words) else None


def has_finished_status(body: str) -> bool:
    """By its first line such as “Status: done”."""
    status = STATUS_LINE.search(body)
    return bool(status and is_finished_status(status[1]))


def is_set(flag: str) -> bool:
    """For a field such as “Done” or “Resolved”, which holds a yes, a date or a percentage."""
    if re.fullmatch(r"\d{1,3}(?:[.,]\d+)? ?%?", flag):
        return bool(re.fullmatch(r"1|100(?:[.,]0+)? ?%?|1[.,]0+", flag))
    words = _words(flag[:_LONGEST_LINE])
    is_no = words in _UNTRUE or bool(_OPEN_STATUS.match(words)) or flag.startswith(_NO_TIME)
    return not is_no or bool(re.search(_TICK, flag) and not re.search("[✘✗]", flag))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _ends(line: str) -> str:
    half = _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else f"{line[:half]} {line[-half:]}"
