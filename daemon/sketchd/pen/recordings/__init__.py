"""Files of kernel events: one module for each format, and `opening` to choose among them."""
