"""The daemon: sockets, pens and a clock around the pages, and what it takes to run it under systemd.

Start reading at `daemon.py`.
"""
