"""Tests of real processes on loopback, driven as an operator and a client would drive them."""
