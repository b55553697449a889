"""Dates, moments and durations, without time zones."""

from ._durations import timedelta
from ._moments import MAXYEAR, MINYEAR, date, datetime

__all__ = ["MAXYEAR", "MINYEAR", "date", "datetime", "timedelta"]
