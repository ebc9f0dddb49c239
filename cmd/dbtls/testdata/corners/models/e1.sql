{{ config(materialized='ephemeral') }}select 1 -- c
