{{ config(materialized='ephemeral', alias='Odd-Name') }}with z as (select * from {{ ref('e1') }}) select '{{ this }}', {{ is_incremental() }}
