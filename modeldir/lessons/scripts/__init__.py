"""The "Kendin Çalıştır" listings. Each prints the main table of its lesson."""
