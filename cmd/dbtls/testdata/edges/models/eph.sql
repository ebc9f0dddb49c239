{{ config(materialized='ephemeral', alias='renamed') }}select 1 as id
