// Each module attaches itself to the document and to the connection. Those that hold state come first, since
// listeners are called in the order in which they were added.

import "./status.js";
import "./pages.js";

import "./downloads.js";
import "./found.js";
import "./invitation.js";
import "./live-pen.js";
import "./notices.js";
import "./panels.js";
import "./taught.js";
import "./teaching.js";
import "./toolbar.js";
