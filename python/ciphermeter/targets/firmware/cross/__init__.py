"""Firmware from a cross compiler: C, and assembly in GNU syntax."""
