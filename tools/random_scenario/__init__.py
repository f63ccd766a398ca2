"""Seeded random settings, tables and statements for the differential tester."""
