"""The loop around the statistics: frames, looks, the budget and the queue. It works on plain rows, without dbt."""
