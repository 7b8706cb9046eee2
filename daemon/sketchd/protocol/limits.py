"""The limits on requests, pages and the daemon."""

MAX_REQUEST_BYTES = 1 << 20  # parsing holds the GIL, which the thread that reads pens is waiting for
MAX_FRAME_BYTES = 2 << 20  # ZeroMQ hangs up on a larger request without reading it, so it gets no reply
MAX_REQUEST_POINTS = 20_000  # in one stroke: 37 s of the fastest pens without lifting
MAX_REQUEST_STROKES = 500  # to load or erase at once, since that page waits meanwhile
MAX_PAGE_STROKES = 10_000  # a crowded flowchart has 300
MAX_PAGE_SYMBOLS = 20_000  # to load: some models find several in one stroke
MAX_PAGE_POINTS = 1_000_000
MAX_PEN_PAGE_STROKES = 2_000  # lower, since a pen's page fills up by itself and then stays full
MAX_PEN_PAGE_POINTS = 200_000
MAX_HISTORY_EDITS = 100
MAX_HISTORY_BYTES = 64 << 20  # of one page: enough to take back the clearing of a full one
MAX_PAGES = 64
MAX_LABEL_CHARACTERS = 256
MAX_TEXT_CHARACTERS = 10_000  # of one symbol's text
MAX_NAME_CHARACTERS = 64  # of a model or a vocabulary
MAX_PAGE_VOCABULARIES = 16
MAX_UNREAD_BYTES = 16 << 20  # of replies to one client, past which it may not ask for another large one
MAX_WAITING_BYTES = 16 << 20  # of requests, from all clients, that have been read and wait their turn
SUBSCRIBER_BACKLOG = 5_000  # messages kept for a subscriber that is not reading
MIN_PEN_SYMBOL_MM = 2.0  # the diagonal below which a pen's ink is a tap, and no symbol
