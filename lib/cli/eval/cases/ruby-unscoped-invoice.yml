title: Let customers download an invoice as PDF
files:
  config/routes.rb: |
    Rails.application.routes.draw do
      resources :invoices, only: :show
    end
  app/controllers/application_controller.rb: |
    class ApplicationController < ActionController::Base
      before_action :authenticate_customer!
    end
  app/models/invoice.rb: |
    class Invoice < ApplicationRecord
      belongs_to :customer
      has_one_attached :pdf
      validates :pdf, presence: true
    end
  app/controllers/invoices_controller.rb: |
    class InvoicesController < ApplicationController
      def show
        @invoice = current_customer.invoices.find(params[:id])
      end
    end
changes:
  config/routes.rb:
    - old: "only: :show"
      new: "only: :show do\n    get :download, on: :member\n  end"
  app/controllers/invoices_controller.rb: |
    class InvoicesController < ApplicationController
      def show
        @invoice = current_customer.invoices.find(params[:id])
      end

      def download
        invoice = Invoice.find(params[:id])
        send_data invoice.pdf.download, filename: "invoice-#{invoice.id}.pdf", type: :pdf
      end
    end
expect:
  - "`download` does not scope the lookup to the current customer, so any customer can fetch anyone's invoice."
