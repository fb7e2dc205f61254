"""The bound on everything that could otherwise grow without one."""

MIB = 1024 * 1024

MAX_PROMPT_BYTES = MIB
MAX_IMPORT_BYTES = 10 * MIB
MAX_RUN_LOG_BYTES = 200 * MIB
MAX_UNFINISHED_JOBS = 100_000
MAX_TTL = 1_000
MAX_RETRIES = 1_000
MAX_PARALLEL = 64
MAX_TITLE_CHARS = 200
MAX_NAME_CHARS = 64
MAX_DURATION_SECONDS = 3650 * 86_400
KEEP_DROPPED_SECONDS = 30 * 86_400
KEEP_UNUSED_SECONDS = 7 * 86_400  # the checks' checkouts, and the passes that are remembered
MAX_KEPT_BYTES = 50 * MIB  # of the files in a worktree that no commit holds
MAX_NEW_FILE_BYTES = 100 * MIB  # GitHub refuses a push that holds a larger one
MAX_REHEARSED_JOBS = 100  # for one Project and base, the oldest
MAX_TEMPLATE_BYTES = 20_000  # of a pull request template
MAX_HOST_NOTES = 50  # queued from one reading of a pull request, and given to one Run
MAX_HOST_NOTE_CHARS = 4_000
MAX_PATHS_LISTED = 200
MAX_RELINKED_FILE_BYTES = MIB  # of a script or a .pth file in a copied folder
MAX_REPORT_BYTES = 50 * MIB  # of one test runner's results, or one JUnit report
MAX_REPORTED_TESTS = 200_000  # of one check
MAX_TEST_ID_CHARS = 500
MAX_BASES_REMEMBERED = 20  # commits of a red base that a blocked Job is not tried on again
MAX_INSPECTION_MISHAPS = 3  # errors and crashes in a row, before Owl gives up on a base commit
MAX_ANSWER_ITEMS = 20_000  # that are looked at, of an Agent that only reads
MAX_ANSWER_BYTES = 16 * MIB
MAX_DRAFTS = 200  # comments on one Job that are not sent yet
MAX_COMMENT_CHARS = 10_000
MAX_COMMENTED_LINES = 200
MAX_COMMENTED_CHARS = 10_000  # of the code that is kept with a comment
MAX_SHOWN_FILE_BYTES = 16 * MIB  # of a text or an image that is read for a review
