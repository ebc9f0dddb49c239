{{ ref('p') }}
