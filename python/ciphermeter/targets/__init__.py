"""The platforms. Each builds, runs and measures a job behind the interface in `base.py`."""
