"""Server settings, and the SET statements that change them for a session."""

from random_scenario.dice import Dice

SQL_MODES = (
    "",
    "STRICT_ALL_TABLES",
    "STRICT_TRANS_TABLES",
    "TRADITIONAL",
    "NO_AUTO_VALUE_ON_ZERO",
    "NO_ENGINE_SUBSTITUTION",
    "ALLOW_INVALID_DATES",
    "ANSI_QUOTES,STRICT_TRANS_TABLES",
    "NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT",
    "NO_UNSIGNED_SUBTRACTION,ERROR_FOR_DIVISION_BY_ZERO",
    "NO_ZERO_DATE,NO_ZERO_IN_DATE",
)


def startup_settings(dice: Dice) -> dict[str, str]:
    """Those that need a new server."""
    settings = {}
    if dice.chance(50):
        settings["binlog_row_event_max_size"] = dice.one("256", "512", "1024")
    if not dice.mariadb and dice.chance(35):
        settings |= {"gtid_mode": "OFF", "enforce_gtid_consistency": "OFF"}
    if dice.chance(20):
        settings["innodb_autoinc_lock_mode"] = dice.one("0", "1", "2")
    if not dice.mysql(8) and dice.chance(30):
        settings["explicit_defaults_for_timestamp"] = dice.one("ON", "OFF")
    return settings


def session_options(dice: Dice) -> dict[str, tuple[str, ...]]:
    options: dict[str, tuple[str, ...]] = {
        "binlog_row_image": ("MINIMAL", "NOBLOB", "FULL"),
        "sql_mode": SQL_MODES,
        "time_zone": ("+08:00", "-05:30", "SYSTEM"),
        "auto_increment_increment": ("2", "5", "10"),
        "auto_increment_offset": ("2",),
        "binlog_annotate_row_events" if dice.mariadb else "binlog_rows_query_log_events": ("ON", "OFF"),
    }
    if dice.mysql(8):
        options |= {"binlog_row_value_options": ("PARTIAL_JSON",), "binlog_transaction_compression": ("ON",)}
    return options


def global_settings(dice: Dice) -> dict[str, str]:
    """Those that SET GLOBAL can give a running server."""
    options = session_options(dice) | {
        "binlog_checksum": ("NONE",),
        "binlog_format": ("STATEMENT", "STATEMENT", "MIXED", "ROW"),
        "collation_server": ("utf8mb4_general_ci", "latin1_swedish_ci", "utf8mb4_bin", "utf8mb4_unicode_ci"),
        "server_id": ("7", "4294967295"),
    }
    if dice.mariadb:
        options |= {"log_bin_compress": ("ON",), "log_bin_compress_min_len": ("10",), "gtid_domain_id": ("3",)}
    else:
        # MariaDB's checkpoints come at no fixed time, and count towards this size.
        options["max_binlog_size"] = ("4096",)
    if dice.mariadb or dice.mysql(8):
        options["binlog_row_metadata"] = ("FULL", "MINIMAL")
    if dice.mysql(8) and not dice.mysql(8, 4):
        options["binlog_transaction_dependency_tracking"] = ("WRITESET",)
    if dice.mysql(5) and not dice.mysql(8, 3):
        options["log_bin_use_v1_row_events"] = ("ON", "OFF")
    share = dice.one(0, 15, 30)
    settings = {name: dice.choice(values) for name, values in options.items() if dice.chance(share)}
    if "binlog_transaction_compression" in settings:
        # A payload's size depends on the table ids and xids in it, which differ from run to run.
        settings.pop("max_binlog_size", None)
    return settings


def assignment(name: str, value: str) -> str:
    return f"{name} = {value}" if value.isdigit() else f"{name} = '{value}'"


def set_statement(dice: Dice) -> str:
    if dice.chance(25):
        level = dice.one("READ COMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE")
        return dice.one(
            f"SET SESSION TRANSACTION ISOLATION LEVEL {level}",
            f"SET NAMES {dice.one('utf8mb4', 'latin1', 'utf8', 'utf8mb4 COLLATE utf8mb4_bin')}",
        )
    switches = dict.fromkeys(("autocommit", "foreign_key_checks", "sql_log_bin"), ("0", "1"))
    name, values = dice.choice(list((session_options(dice) | switches).items()))
    return f"SET {dice.maybe(40, 'SESSION ', '@@', '@@session.')}{assignment(name, dice.choice(values))}"
