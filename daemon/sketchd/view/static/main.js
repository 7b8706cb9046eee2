// Each module attaches itself to the document and to the connection. Those that hold state come first, since
// listeners are called in the order in which they were added.

import "./status.js";
import "./pages.js";

import "./collected.js";
import "./collecting.js";
import "./downloads.js";
import "./found.js";
import "./keys.js";
import "./live-pen.js";
import "./opening.js";
import "./panels.js";
import "./taught.js";
import "./teaching.js";
import "./training.js";
